SELECT '{{ params.game }}'
