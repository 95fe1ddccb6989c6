<!-- The rules that find faults. Those of design and naming are for classes, and object to
     structures that mirror C's. Of the rest:
     - a null argument already throws, and a SafeHandle finalises itself and throws once disposed of;
     - a handle that is passed to a constructor is not a local to dispose of;
     - a UIntPtr here is a count, and not an address. -->
<gendarme>
  <ruleset name="default">
    <rules include="*" exclude="PreferSafeHandleRule" from="Gendarme.Rules.BadPractice.dll"/>
    <rules include="*" from="Gendarme.Rules.Concurrency.dll"/>
    <rules include="*" exclude="CheckParametersNullityInVisibleMethodsRule | EnsureLocalDisposalRule"
           from="Gendarme.Rules.Correctness.dll"/>
    <rules include="*" exclude="MissingExceptionConstructorsRule | UseObjectDisposedExceptionRule"
           from="Gendarme.Rules.Exceptions.dll"/>
    <rules include="*" exclude="DoNotAssumeIntPtrSizeRule" from="Gendarme.Rules.Interoperability.dll"/>
    <rules include="*" from="Gendarme.Rules.Portability.dll"/>
  </ruleset>
</gendarme>
