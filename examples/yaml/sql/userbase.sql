REPLACE INTO userbase (game, day, users)
SELECT game, day, COUNT(DISTINCT user_id)
FROM events
WHERE game = '{{ params.game }}' AND day = '{{ ds }}'
GROUP BY game, day
