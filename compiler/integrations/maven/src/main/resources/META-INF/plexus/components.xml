<?xml version="1.0" encoding="UTF-8"?>
<component-set>
  <components>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>jvouch</role-hint>
      <implementation>jvouch.maven.CompilerRedirection</implementation>
    </component>
  </components>
</component-set>
