<?xml version="1.0" encoding="UTF-8"?>
<!-- Everything here is made up. -->
<catalogue xmlns="urn:example:catalogue">
  <shelf name="games">
    <book id="g1">
      <author>quill_17</author>
      <title>Three in a Row &amp; Other Habits</title>
      <published>2021-05-03</published>
      <price currency="EUR">24.90</price>
      <review stars="5"><comment>One more chapter, I kept saying.</comment></review>
      <review stars="4"/>
    </book>
    <book id="g2" binding="cloth">
      <author>inkpot_4</author>
      <title>A Field Guide to Loading Screens</title>
      <price currency="USD">31.00</price>
      <review stars="2"><comment>Slow to start.</comment></review>
    </book>
  </shelf>
  <shelf name="data">
    <book id="d1">
      <author>quill_17</author>
      <title><![CDATA[Life After <book>]]></title>
      <published>2024-11-20</published>
      <price currency="EUR">18.50</price>
      <review stars="3"><comment>Well-formed.</comment></review>
    </book>
    <book id="d2">
      <author>margin_note</author>
      <title>Waiting for Upstream</title>
      <published/>
      <price currency="GBP">12.00</price>
      <signed>yes</signed>
    </book>
  </shelf>
</catalogue>
