REPLACE INTO retention (game, day, returned)
SELECT today.game, today.day, COUNT(DISTINCT today.user_id)
FROM events today
JOIN events earlier
  ON earlier.game = today.game
  AND earlier.user_id = today.user_id
  AND earlier.day = today.day - INTERVAL {{ params.days }} DAY
WHERE today.game = '{{ params.game }}' AND today.day = '{{ ds }}'
GROUP BY today.game, today.day
