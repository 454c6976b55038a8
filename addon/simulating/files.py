"""The files through which Blender and the worker talk. Unlike pipes, they never block on any platform."""

JOB = "job"  # the pickled fields of a Job
PROGRESS = "progress"  # a line for each change: the share that is done, or COMPILING
RESULT = "result"  # pickles: the warnings, then each track
LOG = "log"  # the worker's output, which ends with the cause of a failure

COMPILING = "compiling"
REFUSED = 3  # the exit status when the engine rejects the scene
