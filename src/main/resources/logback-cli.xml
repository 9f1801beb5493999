<!-- Commands report their own failures. -->
<configuration>
  <root level="OFF"/>
</configuration>
