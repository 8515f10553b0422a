"""Where a build's steps run, and where their results wait for the next step.

A step is a function of one shard or partition. It changes nothing that it is given, so it can run
in a thread or on another machine, and run again if that machine is lost.
"""
