<?xml version="1.0"?>
<!-- SPDX-License-Identifier: GPL-2.0-only -->
<!-- Two pairs of sets, each of which differ by a register. Xe2 has no A counters. -->
<metrics>
  <set name="Busy" symbol_name="Busy"
       hw_config_guid="00000000-0000-4000-8000-000000000010">
    <counter name="GpuCoreClocks" symbol_name="GpuCoreClocks" data_type="uint64" units="cycles"
             semantic_type="event" equation="GPU_CLOCK 0 READ"/>
    <counter name="GpuBusy" symbol_name="GpuBusy" data_type="float" units="percent"
             semantic_type="duration" equation="A 0 READ 100 UMUL $GpuCoreClocks FDIV"/>
    <counter name="BusyClocks" symbol_name="BusyClocks" data_type="uint64" units="cycles"
             semantic_type="event" equation="A 0 READ"/>
    <register_config type="OA">
      <register type="OA" address="0xd900" value="0"/>
    </register_config>
  </set>
  <set name="OtherBusy" symbol_name="OtherBusy"
       hw_config_guid="00000000-0000-4000-8000-000000000011">
    <counter name="GpuCoreClocks" symbol_name="GpuCoreClocks" data_type="uint64" units="cycles"
             semantic_type="event" equation="GPU_CLOCK 0 READ"/>
    <counter name="GpuBusy" symbol_name="GpuBusy" data_type="float" units="percent"
             semantic_type="duration" equation="A 0 READ 100 UMUL $GpuCoreClocks FDIV"/>
    <register_config type="OA">
      <register type="OA" address="0xd904" value="0"/>
    </register_config>
  </set>
  <set name="Clocks" symbol_name="Clocks"
       hw_config_guid="00000000-0000-4000-8000-000000000012">
    <counter name="GpuCoreClocks" symbol_name="GpuCoreClocks" data_type="uint64" units="cycles"
             semantic_type="event" equation="GPU_CLOCK 0 READ"/>
    <register_config type="OA">
      <register type="OA" address="0xd900" value="0"/>
    </register_config>
  </set>
  <set name="OtherClocks" symbol_name="OtherClocks"
       hw_config_guid="00000000-0000-4000-8000-000000000013">
    <counter name="GpuCoreClocks" symbol_name="GpuCoreClocks" data_type="uint64" units="cycles"
             semantic_type="event" equation="GPU_CLOCK 0 READ"/>
    <register_config type="OA">
      <register type="OA" address="0xd904" value="0"/>
    </register_config>
  </set>
</metrics>
