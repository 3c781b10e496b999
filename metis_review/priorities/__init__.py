"""Where each case stands in the queue's learned order, and why."""
