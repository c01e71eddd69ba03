#!/bin/sh
# Counts the orders in a comma-separated list of folders.
set -eu
IFS=,
total=0
for folder in $1; do
  total=$((total + $(wc -l < "$folder/orders.txt")))
done
echo "orders=$total"
