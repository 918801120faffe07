"""One exploration per lesson. Every number in them comes from `course_lib.metrics`."""
