<?xml version="1.0"?>
<!-- SPDX-License-Identifier: GPL-2.0-only -->
<!-- Small sets for tests of recordings and exports. They program no register. -->
<metrics>
  <set name="Plain" symbol_name="Plain" hw_config_guid="00000000-0000-4000-8000-000000000001">
    <counter name="Time" symbol_name="GpuTime" description="Time." data_type="uint64"
             units="ns" semantic_type="duration" mdapi_group="GPU"
             equation="GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV"/>
    <counter name="Clocks" symbol_name="GpuCoreClocks" description="Clocks." data_type="uint64"
             units="cycles" semantic_type="event" mdapi_group="GPU" equation="GPU_CLOCK 0 READ"/>
  </set>
  <set name="Work" symbol_name="Work" hw_config_guid="00000000-0000-4000-8000-000000000002">
    <counter name="Busy" symbol_name="Busy" description="Busy clocks." data_type="float"
             units="percent" semantic_type="duration" mdapi_group="EU Array" max_equation="100"
             equation="A 0 READ 100 UMUL GPU_CLOCK 0 READ FDIV"/>
    <counter name="Bytes" symbol_name="Bytes" description="Bytes read." data_type="uint64"
             units="bytes" semantic_type="throughput" mdapi_group="GTI" equation="A 13 READ"/>
  </set>
  <set name="&lt;b&gt;" symbol_name="Hostile" hw_config_guid="00000000-0000-4000-8000-000000000003">
    <counter name="&lt;/script&gt;&lt;script&gt;document.title='ran'&lt;/script&gt;"
             symbol_name="Quoted" data_type="uint64" semantic_type="event"
             description="&quot;, &lt;!-- &#x9b;31m &lt;img src=x onerror=&quot;document.title='ran'&quot;&gt;"
             units="=1+1" mdapi_group="&lt;i&gt;" equation="A 0 READ"/>
  </set>
</metrics>
