"""Audio in and out: the microphone, the recognisers, the voice and the speaker."""
