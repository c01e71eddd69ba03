<workflow-app xmlns="uri:oozie:workflow:1.0" name="nightly">
  <start to="split"/>
  <fork name="split">
    <path start="load-orders"/>
    <path start="load-rates"/>
  </fork>
  <action name="load-orders">
    <shell xmlns="uri:oozie:shell-action:1.0"><exec>true</exec></shell>
    <ok to="merge"/>
    <error to="abort"/>
  </action>
  <action name="load-rates">
    <shell xmlns="uri:oozie:shell-action:1.0"><exec>false</exec></shell>
    <ok to="merge"/>
    <error to="use-old-rates"/>
  </action>
  <action name="use-old-rates">
    <shell xmlns="uri:oozie:shell-action:1.0"><exec>true</exec></shell>
    <ok to="merge"/>
    <error to="abort"/>
  </action>
  <join name="merge" to="is-month-end"/>
  <decision name="is-month-end">
    <switch>
      <case to="close-books">${day eq 31}</case>
      <default to="end"/>
    </switch>
  </decision>
  <action name="close-books">
    <shell xmlns="uri:oozie:shell-action:1.0"><exec>true</exec></shell>
    <ok to="end"/>
    <error to="abort"/>
  </action>
  <kill name="abort"><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill>
  <end name="end"/>
</workflow-app>
