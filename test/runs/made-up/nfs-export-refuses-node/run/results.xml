<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="tests.test_share" tests="2" failures="1" time="75" timestamp="2023-10-30T09:12:07">
<testcase classname="tests.test_share" name="test_bucket" time="12"></testcase>
<testcase classname="tests.test_share" name="test_db_on_share" time="63"><failure message="harness.exceptions.ResourceWrongStatusException: Resource share-writer describe output: ">harness.exceptions.ResourceWrongStatusException: Resource share-writer describe output: 
Name:         share-writer
Namespace:    store-it
Priority:     0
Node:         worker-1/10.0.4.11
Start Time:   Mon, 30 Oct 2023 09:12:19 +0000
Labels:       app=writer
Annotations:  &lt;none&gt;
Status:       Pending
Containers:
  writer:
    Image:          registry.example.test/writer:1.8.2
    State:          Waiting
      Reason:       ContainerCreating
    Ready:          False
    Restart Count:  0
Events:
  Type      Reason        Age                 From                Message
  ----      ------        ----                ----                -------
  Normal    Scheduled     63s                 default-scheduler   Successfully assigned store-it/share-writer to worker-1
  Warning   FailedMount   31s (x7 over 63s)   kubelet             MountVolume.SetUp failed for volume "share" : mount failed: exit status 32
Mounting command: mount
Mounting arguments: -t nfs filer.example.test:/ci/db /var/lib/kubelet/pods/893cd75d-6d75-489a-b5ff-971c56c8d8d7/volumes/kubernetes.io~nfs/share
Output: mount.nfs: access denied by server while mounting filer.example.test:/ci/db</failure></testcase>
</testsuite></testsuites>
