"""The conversation as a state machine: what was heard goes in, effects and a response come out.

There is no I/O and no clock here. Each clause is a generator that yields an effect, or a question,
and is resumed with the result; where it is suspended is the machine's state.
"""
