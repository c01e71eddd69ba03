<workflow-app xmlns="uri:oozie:workflow:1.0" name="publish">
  <start to="mark"/>
  <action name="mark">
    <fs><touchz path="${marker}"/></fs>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail"><message>cannot write ${marker}</message></kill>
  <end name="end"/>
</workflow-app>
