<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>benchmark</groupId><artifactId>billing</artifactId><version>1-SNAPSHOT</version></parent>
  <artifactId>money</artifactId>
</project>
