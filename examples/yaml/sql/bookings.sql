REPLACE INTO bookings (game, day, net, currency)
SELECT game, day, SUM(amount) * (1 - {{ params.store_share }}), '{{ params.currency }}'
FROM events
WHERE game = '{{ params.game }}' AND day = '{{ ds }}'
GROUP BY game, day
