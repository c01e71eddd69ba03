<workflow-app xmlns="uri:oozie:workflow:1.0" name="report">
  <start to="count"/>
  <action name="count">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <exec>count.sh</exec>
      <argument>${replaceAll(inputs, 'file://', '')}</argument>
      <file>count.sh</file>
      <capture-output/>
    </shell>
    <ok to="was-it-busy"/>
    <error to="fail"/>
  </action>
  <decision name="was-it-busy">
    <switch>
      <case to="publish">${wf:actionData('count')['orders'] - busy ge 0}</case>
      <default to="end"/>
    </switch>
  </decision>
  <action name="publish">
    <sub-workflow>
      <app-path>${wf:appPath()}/publish</app-path>
      <configuration>
        <property><name>marker</name><value>${output}/${wf:actionData('count')['orders']}-orders</value></property>
      </configuration>
    </sub-workflow>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail"><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill>
  <end name="end"/>
</workflow-app>
