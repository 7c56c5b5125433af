"""`logitscope train`: the window's engine on the command line, for answer keys and checks."""
