<configuration>
  <appender name="stdout" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX} %-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- It warns that our own resources are v1beta1. -->
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <root level="INFO">
    <appender-ref ref="stdout"/>
  </root>
</configuration>
