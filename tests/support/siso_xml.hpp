#pragma once

// One invented table of entity types, in each of the forms of SISO-REF-010.

#include <string_view>

namespace repnet::test {

inline constexpr std::string_view siso_xml = R"xml(<?xml version="1.0" encoding="UTF-8"?>
<ebv xmlns="http://www.sisostds.org/schemas/SISO-REF-010/2.7">
 <enum uid="29"><enumrow value="222" description="Ruritania"/></enum>
 <enum uid="505"><enumrow value="32" description="Long rifle"/></enum>
 <cet uid="30" name="Entity Types">
  <entity kind="1" domain="1" country="222">
   <category value="1" description="Tank">
    <subcategory value="0" description="Other"/>
    <subcategory value="2" description="B-72 Badger"><cr value="9"/>
     <specific value="1" description="B-72M">
      <extra value="2" description="B-72M with plough"/></specific>
     <specific value="2" description="=Blaireau &lt;léger&gt;"/>
     <specific value="3" description="B-72K" deprecated="1"/>
     <specific_range value_min="10" value_max="19" description="Prototypes"/>
    </subcategory>
    <subcategory value="3" description="B-720"/>
   </category></entity>
  <entity kind="3" domain="1" country="222">
   <category value="1" description="Infantry"><subcategory_xref xref="505" description="Weapon"/>
   </category></entity>
 </cet>
 <cet uid="207" name="Aggregate Types">
  <entity kind="1" domain="2" country="222"><category value="1" description="Squadron"/></entity>
 </cet></ebv>)xml";

inline constexpr std::string_view siso_xml_of_2009 = R"xml(<ebv>
 <enum id="27" cname="es.type.country"><enumrow id="222" description="Ruritania"/></enum>
 <enum id="15" cname="es.type.222.kind.3.subcat"><enumrow id="32" description="Long rifle"/></enum>
 <cet id="216" cname="eman.aggregate.type.types">
  <entity kind="1" domain="2" country="222"><category id="1" description="Squadron"/></entity>
 </cet>
 <cet id="28" cname="es.type.cet">
  <entity kind="1" domain="1" country="222">
   <category id="1" description="Tank">
    <subcategory id="0" description="Other"/>
    <subcategory id="2" description="B-72 Badger">
     <specific id="1" description="B-72M"><extra id="2" description="B-72M with plough"/></specific>
     <specific id="2" description="=Blaireau &lt;léger&gt;"/>
     <specific id="4" description="(deleted)"/>
     <specific id="10" id2="19" description="Prototypes"/>
    </subcategory></category></entity>
  <entity kind="3" domain="1" country="0">
   <category id="1" description="Infantry">
    <subcategory id="1" id2="255" description="Weapon" xref="es.type.kind.3.subcat"/>
   </category></entity>
 </cet></ebv>)xml";

}  // namespace repnet::test
