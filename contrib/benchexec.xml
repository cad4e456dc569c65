<?xml version="1.0"?>
<benchmark tool="toolinfo.qprover" walltimelimit="60 s">
  <rundefinition name="game"/>
  <rundefinition name="explicit">
    <option name="--engine">explicit</option>
  </rundefinition>

  <tasks name="backoff">
    <include>../examples-c/backoff.c</include>
    <propertyfile>../examples-c/backoff.props</propertyfile>
  </tasks>
  <tasks name="query">
    <include>../examples-c/messages.c</include>
    <option name="--prop">Pmax fail</option>
  </tasks>
  <tasks name="threshold">
    <include>../examples-c/doors.c</include>
    <option name="--prop">P&gt;0.9 won</option>
  </tasks>

  <columns>
    <column title="lower">lower</column>
    <column title="upper">upper</column>
    <column title="states">states</column>
  </columns>
</benchmark>
