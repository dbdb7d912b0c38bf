<?xml version="1.0" encoding="UTF-8"?>
<!-- SPDX-License-Identifier: GPL-2.0-only -->
<metrics>
  <set symbol_name="First" name="Café &amp; &quot;more&quot;" chipset="MTLGT3" hw_config_guid="1234">
    <counter symbol_name="Clocks" data_type="uint64" units="cycles" equation="GPU_CLOCK 0 READ"/>
    <counter symbol_name="Busy" name="GPU busy" description="a &lt; b&#10;c" data_type="float"
             units="percent" mdapi_group="GPU" max_equation="100"
             equation="A 0 READ 100 UMUL $Clocks FDIV"/>
    <counter symbol_name="Slice1" data_type="uint64" equation="B 0 READ" availability="$GtSlice1"/>
    <counter symbol_name="Twice" data_type="uint64" equation="$Slice1 2 UMUL"/>
    <register_config type="NOA">
      <register address="0x00009888" value="0x00000002"/>
      <register address="0x00009888" value="0x00000001"/>
      <register address="0x00009888" value="0x00000001"/>
    </register_config>
    <register_config type="OA" availability="$SliceMask 2 AND">
      <register address="0x0000D900" value="0xFFFFFFFF"/>
    </register_config>
  </set>
  <set symbol_name="Second" chipset="MTLGT3">
    <counter symbol_name="Clocks" data_type="uint64" equation="GPU_CLOCK 0 READ"/>
    <counter symbol_name="Reads" data_type="uint64" equation="C 0 READ"/>
    <counter symbol_name="Writes" data_type="uint64" equation="A 7 READ"/>
  </set>
  <set symbol_name="Media" chipset="MTLGT3" oa_format="128B_MPEC8_NOA16">
    <counter symbol_name="Frames" data_type="uint64" equation="A 7 READ"/>
    <register_config type="OA"><register address="0x00393200" value="0x1"/></register_config>
  </set>
</metrics>
