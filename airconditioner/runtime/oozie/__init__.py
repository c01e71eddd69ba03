"""What DAGs from Oozie need while they run: operators, template macros and a timetable."""
