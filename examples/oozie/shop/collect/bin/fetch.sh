#!/bin/sh
# Stands for a download: one order for each run.
echo "order at $NOMINAL_TIME" > "$1/orders.txt"
