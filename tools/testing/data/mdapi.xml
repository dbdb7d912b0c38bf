<?xml version="1.0"?>
<!-- SPDX-License-Identifier: GPL-2.0-only -->
<!-- Written for these tests from the format's description; it is not one of Intel's files. -->
<MetricsDefinition>
 <ConcurrentGroup SupportedHW="MTL" SupportedGT="GT3">
  <MetricSet SymbolName="QueryOnly" SupportedAPI="DX11" SnapshotReportSize="256"/>
  <MetricSet SymbolName="OtherSampler" SupportedAPI="IO" SnapshotReportSize="64"/>
  <MetricSet SymbolName="Render" ShortName="Rendering" SupportedAPI="OGL|IO" SnapshotReportSize="256">
   <Metrics>
    <Metric SymbolName="GpuTime" ResultType="UINT64" SnapshotReportDeltaFunction="NS_TIME"
            SnapshotReportReadEquation="dw@0x04 80 UMUL"/>
    <Metric SymbolName="Half" ResultType="FLOAT" NormalizationEquation="$$Busy 0.5 FMUL"/>
    <Metric SymbolName="Busy" ResultType="FLOAT" MetricUnits="Percent" MaxValueEquation="100"
            SnapshotReportDeltaFunction="DELTA 32" SnapshotReportReadEquation="dw@0x10"
            DeltaReportReadEquation="qw@0x10" NormalizationEquation="GpuDuration"/>
    <Metric SymbolName="BusyClocks" ResultType="UINT64" NormalizationEquation="$Busy"/>
    <Metric SymbolName="Eu#0" ResultType="FLOAT" SnapshotReportDeltaFunction="DELTA 40"
            SnapshotReportReadEquation="rd40@0x2c:0xa7" NormalizationEquation="EuAggrDuration"/>
    <Metric SymbolName="Bytes" ResultType="UINT64" DeltaReportReadEquation="qw@0x148"
            NormalizationEquation="$Self 64 UMUL"/>
    <Metric SymbolName="Level" ResultType="UINT32" SnapshotReportDeltaFunction="GET_LAST"
            SnapshotReportReadEquation="dw@0xc0"/>
    <Metric SymbolName="Mismatch" SnapshotReportReadEquation="dw@0xc0" DeltaReportReadEquation="qw@0x10"/>
    <Metric SymbolName="Beyond" SnapshotReportReadEquation="qw@0x1b0"/>
    <Metric SymbolName="Unknown" SnapshotReportReadEquation="dw@0xc0" NormalizationEquation="$Self $L9Size UDIV"/>
    <Metric SymbolName="Field" SnapshotReportReadEquation="bm@0xc0,4,2"/>
    <Metric SymbolName="Maybe" SnapshotReportReadEquation="dw@0xc0" AvailabilityEquation="$SliceMask 1 XNOR"/>
    <Metric SymbolName="FusedOff" SnapshotReportReadEquation="dw@0xc0" AvailabilityEquation="$SliceMask 0x80 AND"/>
   </Metrics>
   <RegConfigStart ConfigId="0" AvailabilityEquation="$SliceMask 0x2 AND">
    <Register type="NOA" offset="0x9888" value="0x1"/>
   </RegConfigStart>
   <RegConfigStart ConfigId="0">
    <Register type="PM" offset="0x9888" value="0x2"/>
    <Register type="OA" offset="0x2364" value="0x3"/>
    <Register type="FLEX" offset="0xe458" value="0x4"/>
   </RegConfigStart>
   <RegConfigStart ConfigId="1"><Register type="NOA" offset="0x9888" value="0x5"/></RegConfigStart>
   <RegConfigStop><Register type="NOA" offset="0x9888" value="0x6"/></RegConfigStop>
  </MetricSet>
  <MetricSet SymbolName="Media32" SupportedAPI="MEDIA" ReportType="128B_MPEC8_NOA16" SnapshotReportSize="128">
   <Metrics><Metric SymbolName="M" SnapshotReportReadEquation="dw@0x24 dw@0x44 UADD"
                    DeltaReportReadEquation="qw@0x18 qw@0x148 UADD"/></Metrics>
  </MetricSet>
  <MetricSet SymbolName="Media64" SupportedAPI="IO" ReportType="192B_MPEC8LL_NOA16" SnapshotReportSize="192">
   <Metrics><Metric SymbolName="M" SnapshotReportReadEquation="qw@0x28 dw@0x84 UADD"/></Metrics>
  </MetricSet>
 </ConcurrentGroup>
</MetricsDefinition>
