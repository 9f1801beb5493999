spring:
  application.name: terse
  main.banner-mode: "off"
  main.log-startup-info: false
  autoconfigure.exclude:
    - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
    - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
    - org.springframework.boot.data.redis.autoconfigure.DataRedisReactiveAutoConfiguration
    - org.springframework.boot.validation.autoconfigure.ValidationAutoConfiguration
    - org.springframework.boot.data.autoconfigure.web.DataWebAutoConfiguration
    - org.springframework.boot.data.autoconfigure.metrics.DataRepositoryMetricsAutoConfiguration
    # LogCounter gives the same metric.
    - org.springframework.boot.micrometer.metrics.autoconfigure.logging.logback.LogbackMetricsAutoConfiguration
    # Terse has no @Transactional, and searching every method for one slows the start.
    - org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration
    # Tracing each filter costs more than shortening a link, and nothing reads the traces.
    - org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration
  aop.auto: false
  data:
    jpa.repositories.enabled: false
    redis:
      repositories.enabled: false
      timeout: 1s
      connect-timeout: 1s
  jpa:
    open-in-view: false
    properties.hibernate.jdbc.batch_size: 1000
    properties.jakarta.persistence.validation.mode: none
  jackson.default-property-inclusion: non_null
  lifecycle.timeout-per-shutdown-phase: 10s
  mvc.formcontent.filter.enabled: false
  mvc.publish-request-handled-events: false
  mvc.servlet.load-on-startup: 1
  servlet.multipart.enabled: false
  web.resources.add-mappings: false
  web.resources.chain.enabled: false

server:
  # Terse reads forwarding headers itself, and only those of TERSE_TRUSTED_PROXIES.
  forward-headers-strategy: none
  jetty:
    # Longer than the 60 seconds of common load balancers, which would otherwise reuse a closed connection.
    connection-idle-timeout: 75s
    max-http-form-post-size: 512KB
    threads.min: 4
    threads.max: 16
    # These answer cached redirects. One alone is the bottleneck, even on two cores.
    threads.selectors: 2

management:
  endpoints.web:
    exposure.include: health,prometheus
    discovery.enabled: false
  endpoint.health:
    probes.enabled: true
    show-components: always
  # Terse's own indicators report what background checks found, so they never wait.
  health.defaults.enabled: false

springdoc:
  api-docs.path: /api/openapi.json
  paths-to-match: /shorten/**,/api/v1/**
  default-produces-media-type: application/json
  override-with-generic-response: false

logging.level:
  root: warn
  dev.terse: info
  # An outage is logged once, by Terse, and not by each client at each attempt.
  com.zaxxer.hikari: error
  io.lettuce: error
  org.hibernate.orm.jdbc.error: "off"
  org.springframework.jdbc.support: error
  org.springframework.orm.jpa.JpaTransactionManager: "off"
  org.springframework.transaction.support.TransactionTemplate: "off"
  # These repeat a failure that is reported, or warn of a client's mistake.
  org.springframework.boot.web.server.servlet.context: error
  org.springframework.web.servlet: error
  org.springdoc: error
  org.flywaydb: "off"
  org.eclipse.jetty.http.HttpParser: error
