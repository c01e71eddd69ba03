<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="collect"
                 frequency="${coord:hours(12)}" start="${first}" end="${last}" timezone="UTC">
  <datasets><include>${apps}/datasets.xml</include></datasets>
  <output-events>
    <data-out name="orders" dataset="orders"><instance>${coord:current(0)}</instance></data-out>
  </output-events>
  <action>
    <workflow>
      <app-path>${apps}/collect</app-path>
      <configuration>
        <property><name>output</name><value>${coord:dataOut('orders')}</value></property>
        <property><name>time</name><value>${coord:nominalTime()}</value></property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
