<?xml version='1.0' encoding='utf-8'?>
<DescriptorRecordSet>
<DescriptorRecord>
  <DescriptorUI>D000787</DescriptorUI>
  <DescriptorName><String>Angina Pectoris</String></DescriptorName>
  <TreeNumberList>
   <TreeNumber>C14.280.647.187</TreeNumber>
   <TreeNumber>C14.907.585.187</TreeNumber>
   <TreeNumber>C23.888.592.612.233.500</TreeNumber>
  </TreeNumberList>
  <ConceptList>
   <Concept PreferredConceptYN="Y">
    <ConceptUI>M0001180</ConceptUI>
    <ConceptName><String>Angina Pectoris</String></ConceptName>
    <ScopeNote>The symptom of paroxysmal pain consequent to MYOCARDIAL ISCHEMIA usually of distinctive character, location and radiation. It is thought to be provoked by a transient stressful situation during which the oxygen requirements of the MYOCARDIUM exceed that supplied by the CORONARY CIRCULATION.</ScopeNote>
    <TermList>
     <Term ConceptPreferredTermYN="Y" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="Y"><TermUI>T002338</TermUI><String>Angina Pectoris</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T002340</TermUI><String>Stenocardia</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T002340</TermUI><String>Stenocardias</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T002339</TermUI><String>Angor Pectoris</String></Term>
    </TermList>
   </Concept>
  </ConceptList>
</DescriptorRecord>
<DescriptorRecord>
  <DescriptorUI>D002318</DescriptorUI>
  <DescriptorName><String>Cardiovascular Diseases</String></DescriptorName>
  <TreeNumberList>
   <TreeNumber>C14</TreeNumber>
  </TreeNumberList>
  <ConceptList>
   <Concept PreferredConceptYN="Y">
    <ConceptUI>M0003473</ConceptUI>
    <ConceptName><String>Cardiovascular Diseases</String></ConceptName>
    <ScopeNote>Pathological conditions involving the CARDIOVASCULAR SYSTEM including the HEART; the BLOOD VESSELS; or the PERICARDIUM.</ScopeNote>
    <TermList>
     <Term ConceptPreferredTermYN="Y" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="Y"><TermUI>T006662</TermUI><String>Cardiovascular Diseases</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T006662</TermUI><String>Cardiovascular Disease</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T006662</TermUI><String>Disease, Cardiovascular</String></Term>
    </TermList>
   </Concept>
   <Concept PreferredConceptYN="N">
    <ConceptUI>M000756091</ConceptUI>
    <ConceptName><String>Major Adverse Cardiac Events</String></ConceptName>
    <TermList>
     <Term ConceptPreferredTermYN="Y" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T001119584</TermUI><String>Major Adverse Cardiac Events</String></Term>
    </TermList>
   </Concept>
   <Concept PreferredConceptYN="N">
    <ConceptUI>M000756090</ConceptUI>
    <ConceptName><String>Cardiac Events</String></ConceptName>
    <TermList>
     <Term ConceptPreferredTermYN="Y" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T001119583</TermUI><String>Cardiac Events</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T001119583</TermUI><String>Cardiac Event</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T001119583</TermUI><String>Event, Cardiac</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T001119581</TermUI><String>Adverse Cardiac Event</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T001119581</TermUI><String>Adverse Cardiac Events</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T001119581</TermUI><String>Cardiac Event, Adverse</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T001119581</TermUI><String>Cardiac Events, Adverse</String></Term>
    </TermList>
   </Concept>
  </ConceptList>
</DescriptorRecord>
<DescriptorRecord>
  <DescriptorUI>D006331</DescriptorUI>
  <DescriptorName><String>Heart Diseases</String></DescriptorName>
  <TreeNumberList>
   <TreeNumber>C14.280</TreeNumber>
  </TreeNumberList>
  <ConceptList>
   <Concept PreferredConceptYN="Y">
    <ConceptUI>M0009951</ConceptUI>
    <ConceptName><String>Heart Diseases</String></ConceptName>
    <ScopeNote>Pathological conditions involving the HEART including its structural and functional abnormalities.</ScopeNote>
    <TermList>
     <Term ConceptPreferredTermYN="Y" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="Y"><TermUI>T019184</TermUI><String>Heart Diseases</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T019184</TermUI><String>Heart Disease</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T019183</TermUI><String>Cardiac Diseases</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T019183</TermUI><String>Cardiac Disease</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T000956609</TermUI><String>Cardiac Disorders</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T000956609</TermUI><String>Cardiac Disorder</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T000956611</TermUI><String>Heart Disorders</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T000956611</TermUI><String>Heart Disorder</String></Term>
    </TermList>
   </Concept>
  </ConceptList>
</DescriptorRecord>
<DescriptorRecord>
  <DescriptorUI>D009203</DescriptorUI>
  <DescriptorName><String>Myocardial Infarction</String></DescriptorName>
  <TreeNumberList>
   <TreeNumber>C14.280.647.500</TreeNumber>
   <TreeNumber>C14.907.585.500</TreeNumber>
   <TreeNumber>C23.550.513.355.750</TreeNumber>
   <TreeNumber>C23.550.717.489.750</TreeNumber>
  </TreeNumberList>
  <ConceptList>
   <Concept PreferredConceptYN="Y">
    <ConceptUI>M0014340</ConceptUI>
    <ConceptName><String>Myocardial Infarction</String></ConceptName>
    <ScopeNote>NECROSIS of the MYOCARDIUM caused by an obstruction of the blood supply to the heart (CORONARY CIRCULATION).</ScopeNote>
    <TermList>
     <Term ConceptPreferredTermYN="Y" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="Y"><TermUI>T027447</TermUI><String>Myocardial Infarction</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T027447</TermUI><String>Infarction, Myocardial</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T027447</TermUI><String>Infarctions, Myocardial</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T027447</TermUI><String>Myocardial Infarctions</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T855594</TermUI><String>Cardiovascular Stroke</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T855594</TermUI><String>Cardiovascular Strokes</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T855594</TermUI><String>Stroke, Cardiovascular</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T855594</TermUI><String>Strokes, Cardiovascular</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T027448</TermUI><String>Myocardial Infarct</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T027448</TermUI><String>Infarct, Myocardial</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T027448</TermUI><String>Infarcts, Myocardial</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T027448</TermUI><String>Myocardial Infarcts</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T000866941</TermUI><String>Heart Attack</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T000866941</TermUI><String>Heart Attacks</String></Term>
    </TermList>
   </Concept>
  </ConceptList>
</DescriptorRecord>
<DescriptorRecord>
  <DescriptorUI>D014652</DescriptorUI>
  <DescriptorName><String>Vascular Diseases</String></DescriptorName>
  <TreeNumberList>
   <TreeNumber>C14.907</TreeNumber>
  </TreeNumberList>
  <ConceptList>
   <Concept PreferredConceptYN="Y">
    <ConceptUI>M0022535</ConceptUI>
    <ConceptName><String>Vascular Diseases</String></ConceptName>
    <ScopeNote>Pathological processes involving any of the BLOOD VESSELS in the cardiac or peripheral circulation. They include diseases of ARTERIES; VEINS; and rest of the vasculature system in the body.</ScopeNote>
    <TermList>
     <Term ConceptPreferredTermYN="Y" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="Y"><TermUI>T042863</TermUI><String>Vascular Diseases</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T042863</TermUI><String>Disease, Vascular</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T042863</TermUI><String>Diseases, Vascular</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T042863</TermUI><String>Vascular Disease</String></Term>
    </TermList>
   </Concept>
  </ConceptList>
</DescriptorRecord>
<DescriptorRecord>
  <DescriptorUI>D017202</DescriptorUI>
  <DescriptorName><String>Myocardial Ischemia</String></DescriptorName>
  <TreeNumberList>
   <TreeNumber>C14.280.647</TreeNumber>
   <TreeNumber>C14.907.585</TreeNumber>
  </TreeNumberList>
  <ConceptList>
   <Concept PreferredConceptYN="Y">
    <ConceptUI>M0026104</ConceptUI>
    <ConceptName><String>Myocardial Ischemia</String></ConceptName>
    <ScopeNote>A disorder of cardiac function caused by insufficient blood flow to the muscle tissue of the heart. The decreased blood flow may be due to narrowing of the coronary arteries (CORONARY ARTERY DISEASE), to obstruction by a thrombus (CORONARY THROMBOSIS), or less commonly, to diffuse narrowing of arterioles and other small vessels within the heart. Severe interruption of the blood supply to the myocardial tissue may result in necrosis of cardiac muscle (MYOCARDIAL INFARCTION).</ScopeNote>
    <TermList>
     <Term ConceptPreferredTermYN="Y" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="Y"><TermUI>T051288</TermUI><String>Myocardial Ischemia</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051287</TermUI><String>Ischemia, Myocardial</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051287</TermUI><String>Ischemias, Myocardial</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051287</TermUI><String>Myocardial Ischemias</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051286</TermUI><String>Ischemic Heart Disease</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="N" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051285</TermUI><String>Heart Disease, Ischemic</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051285</TermUI><String>Disease, Ischemic Heart</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051285</TermUI><String>Diseases, Ischemic Heart</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051285</TermUI><String>Heart Diseases, Ischemic</String></Term>
     <Term ConceptPreferredTermYN="N" IsPermutedTermYN="Y" LexicalTag="NON" RecordPreferredTermYN="N"><TermUI>T051285</TermUI><String>Ischemic Heart Diseases</String></Term>
    </TermList>
   </Concept>
  </ConceptList>
</DescriptorRecord>
</DescriptorRecordSet>
