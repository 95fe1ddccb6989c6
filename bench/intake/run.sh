#!/usr/bin/env bash
exec build/bench/intake/intake_bench
