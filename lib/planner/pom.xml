<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.postern</groupId>
    <artifactId>postern</artifactId>
    <version>0.3.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>postern-planner</artifactId>
  <description>Turns an Agent, its recipe and its Station into plans and a Job, with no access to a cluster</description>

  <properties>
    <banned.fabric8>none</banned.fabric8>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.postern</groupId>
      <artifactId>postern-crds</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.postern</groupId>
      <artifactId>postern-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.postern</groupId>
      <artifactId>postern-agents</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.postern</groupId>
      <artifactId>postern-forge</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
    </dependency>
    <dependency>
      <groupId>com.cronutils</groupId>
      <artifactId>cron-utils</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.postern</groupId>
      <artifactId>postern-kit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
