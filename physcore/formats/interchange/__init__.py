"""Other programs' physics files. Each reader makes a `Model`, and each writer takes one."""
