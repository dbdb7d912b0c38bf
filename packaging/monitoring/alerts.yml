# SPDX-License-Identifier: MIT
# Prometheus rules for "gpuperf serve". They take its job to be called gpuperf.
groups:
  - name: gpuperf
    rules:
      - alert: GpuExporterDown
        expr: up{job="gpuperf"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: gpuperf serve on {{ $labels.instance }} gives no metrics.
      - alert: GpuDown
        expr: gpuperf_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: GPU {{ $labels.address }} on {{ $labels.instance }} has gone, or cannot be read.
          description: The log of gpuperf serve says which. Restart it if the GPU was removed on purpose.
      - alert: GpuHot
        expr: gpuperf_temperature_celsius > 95
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: GPU {{ $labels.address }} on {{ $labels.instance }} is at {{ $value }} °C.
      - alert: GpuMemoryFull
        expr: gpuperf_memory_used_bytes / gpuperf_memory_size_bytes > 0.97
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: GPU {{ $labels.address }} on {{ $labels.instance }} has almost no memory left.
      - alert: GpuCountersInterrupted
        expr: increase(gpuperf_unmeasured_seconds_total{cause=~"reset|fault"}[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: GPU {{ $labels.address }} on {{ $labels.instance }} had a {{ $labels.cause }}.
      - alert: GpuCountersLost
        # Yielding to a profiler, switching sets and suspending are not loss.
        expr: >
          sum without (cause)
          (rate(gpuperf_unmeasured_seconds_total{cause=~"overflow|dropped|lost|silent|not counting"}[10m]))
          > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: GPU {{ $labels.address }} on {{ $labels.instance }} loses {{ $value | humanizePercentage }} of its counters' time.
