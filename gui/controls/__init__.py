"""The settings on the left and the transport below."""
