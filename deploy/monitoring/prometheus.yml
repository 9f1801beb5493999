rule_files: [alerts.yml]

scrape_configs:
  - job_name: terse
    scrape_interval: 15s
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["terse:8081"]
