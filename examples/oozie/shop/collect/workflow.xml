<workflow-app xmlns="uri:oozie:workflow:1.0" name="collect">
  <start to="fetch"/>
  <action name="fetch" retry-max="2" retry-interval="1">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <prepare>
        <delete path="${output}"/>
        <mkdir path="${output}"/>
      </prepare>
      <exec>fetch.sh</exec>
      <argument>${replaceAll(output, '^file://', '')}</argument>
      <env-var>NOMINAL_TIME=${time}</env-var>
      <file>bin/fetch.sh</file>
    </shell>
    <ok to="mark-done"/>
    <error to="fail"/>
  </action>
  <action name="mark-done">
    <fs><touchz path="${output}/_SUCCESS"/></fs>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail">
    <message>${wf:lastErrorNode()} failed: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
