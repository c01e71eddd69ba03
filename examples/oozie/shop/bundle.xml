<bundle-app xmlns="uri:oozie:bundle:0.2" name="shop">
  <coordinator name="collect-orders">
    <app-path>${apps}/collect</app-path>
  </coordinator>
  <coordinator name="report-orders">
    <app-path>${apps}/report</app-path>
    <configuration>
      <property><name>busy</name><value>2</value></property>
    </configuration>
  </coordinator>
</bundle-app>
