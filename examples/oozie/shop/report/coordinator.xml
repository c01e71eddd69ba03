<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="report"
                 frequency="${coord:endOfDays(1)}" start="${first}" end="${last}" timezone="Europe/Berlin">
  <controls><timeout>${coord:hours(6)}</timeout></controls>
  <datasets><include>${apps}/datasets.xml</include></datasets>
  <input-events>
    <data-in name="day" dataset="orders">
      <start-instance>${coord:current(-1)}</start-instance>
      <end-instance>${coord:current(0)}</end-instance>
    </data-in>
  </input-events>
  <output-events>
    <data-out name="report" dataset="reports"><instance>${coord:current(0)}</instance></data-out>
  </output-events>
  <action>
    <workflow>
      <app-path>${apps}/report</app-path>
      <configuration>
        <property><name>inputs</name><value>${coord:dataIn('day')}</value></property>
        <property><name>output</name><value>${coord:dataOut('report')}</value></property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
