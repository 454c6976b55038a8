"""The files through which Blender and the worker talk. Unlike pipes, they never block on any platform."""

JOB = "job"  # the pickled name of a task, and its arguments
PROGRESS = "progress"  # a line for each change: the fraction that is done
RESULT = "result"  # a pickle for each thing that the task yields
LOG = "log"  # the worker's output, which ends with the cause of a failure
COMMANDS = "commands"  # of a live preview: see `command_queue`
POSES = "poses-{}"  # of a live preview's run: see `triple_buffer`
OUTLINES = "outlines-{}-{}"  # of that run, by their number of shapes

REFUSED = 3  # the exit status when the engine rejects the scene
