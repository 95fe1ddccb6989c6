#!/usr/bin/env bash
exec build/bench/poll/poll_bench
