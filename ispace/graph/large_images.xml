<!-- Shared memory large enough for whole images. With the default, most of them are dropped. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
 <transport_descriptors><transport_descriptor><transport_id>shm</transport_id><type>SHM</type>
  <maxMessageSize>4194304</maxMessageSize><segment_size>33554432</segment_size>
 </transport_descriptor></transport_descriptors>
 <participant profile_name="p" is_default_profile="true"><rtps>
  <userTransports><transport_id>shm</transport_id></userTransports>
 </rtps></participant>
</profiles>
