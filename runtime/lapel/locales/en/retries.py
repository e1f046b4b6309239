"""What a gateway client is told when its request may have been carried out already."""

CAME_BEFORE = "That request came before, and may have been carried out. I won't do it again."
DONE_BEFORE = "That came twice, so I didn't do it again. Before, I said:"
CUT_OFF = "I was interrupted. That may have been carried out, so I won't do it again."
ASKED_BEFORE = "That request came before, and its question is no longer open."
