# SPDX-License-Identifier: GPL-2.0-only
# For "promtool test rules": GPU a yields all the time, b overflows for a tenth of it, and c goes.
rule_files:
  - alerts.yml
tests:
  - interval: 1m
    input_series:
      - series: gpuperf_unmeasured_seconds_total{address="a",cause="yield"}
        values: 0+60x30
      - series: gpuperf_unmeasured_seconds_total{address="b",cause="overflow"}
        values: 0+6x30
      - series: gpuperf_up{address="a"}
        values: 1x30
      - series: gpuperf_up{address="c"}
        values: 1x9 0x20
    promql_expr_test:
      - expr: count by (alertname, address) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - labels: '{alertname="GpuCountersLost",address="b"}'
            value: 1
          - labels: '{alertname="GpuDown",address="c"}'
            value: 1
