"""Tables, and the ways to get one."""
