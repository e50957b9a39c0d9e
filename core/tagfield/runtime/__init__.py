"""Threads, child processes, and the files and directories of the program itself."""
