<datasets>
  <dataset name="orders" frequency="${coord:hours(12)}" initial-instance="${first}" timezone="UTC">
    <uri-template>${lake}/orders/${YEAR}-${MONTH}-${DAY}/${HOUR}</uri-template>
  </dataset>
  <dataset name="reports" frequency="${coord:endOfDays(1)}" initial-instance="${first}" timezone="Europe/Berlin">
    <uri-template>${lake}/reports/${YEAR}-${MONTH}-${DAY}</uri-template>
  </dataset>
</datasets>
