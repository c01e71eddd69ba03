#!/usr/bin/env bash
set -eu
echo "importing the events of $GAME for $DAY (tracking $TRACKING_VERSION)"
