<?xml version='1.0' encoding='utf-8'?>
<PubmedArticleSet>
<PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">399297</PMID>
      <DateCompleted>
        <Year>1980</Year>
        <Month>11</Month>
        <Day>20</Day>
      </DateCompleted>
      <DateRevised>
        <Year>2013</Year>
        <Month>11</Month>
        <Day>21</Day>
      </DateRevised>
      <Article PubModel="Print">
        <Journal>
          <ISSN IssnType="Print">1019-9128</ISSN>
          <JournalIssue CitedMedium="Print">
            <Volume>50</Volume>
            <Issue>2</Issue>
            <PubDate>
              <Year>1979</Year>
              <Month>Jun</Month>
            </PubDate>
          </JournalIssue>
          <Title>Journal of the South African Veterinary Association</Title>
          <ISOAbbreviation>J S Afr Vet Assoc</ISOAbbreviation>
        </Journal>
        <ArticleTitle>[The pineal body].</ArticleTitle>
        <Pagination>
          <MedlinePgn>87-5</MedlinePgn>
        </Pagination>
        <AuthorList CompleteYN="Y">
          <Author ValidYN="Y">
            <LastName>Terblanche</LastName>
            <ForeName>H M</ForeName>
            <Initials>HM</Initials>
          </Author>
        </AuthorList>
        <Language>afr</Language>
        <PublicationTypeList>
          <PublicationType UI="D004740">English Abstract</PublicationType>
          <PublicationType UI="D016428">Journal Article</PublicationType>
          <PublicationType UI="D016454">Review</PublicationType>
        </PublicationTypeList>
        <VernacularTitle>Die pineale klier.</VernacularTitle>
      </Article>
      <MedlineJournalInfo>
        <Country>South Africa</Country>
        <MedlineTA>J S Afr Vet Assoc</MedlineTA>
        <NlmUniqueID>7503122</NlmUniqueID>
        <ISSNLinking>1019-9128</ISSNLinking>
      </MedlineJournalInfo>
      <ChemicalList>
        <Chemical>
          <RegistryNumber>JL5DK93RCL</RegistryNumber>
          <NameOfSubstance UI="D008550">Melatonin</NameOfSubstance>
        </Chemical>
      </ChemicalList>
      <CitationSubset>IM</CitationSubset>
      <MeshHeadingList>
        <MeshHeading>
          <DescriptorName UI="D000818" MajorTopicYN="N">Animals</DescriptorName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D008550" MajorTopicYN="N">Melatonin</DescriptorName>
          <QualifierName UI="Q000502" MajorTopicYN="N">physiology</QualifierName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D010870" MajorTopicYN="N">Pineal Gland</DescriptorName>
          <QualifierName UI="Q000033" MajorTopicYN="N">anatomy &amp; histology</QualifierName>
          <QualifierName UI="Q000201" MajorTopicYN="N">enzymology</QualifierName>
          <QualifierName UI="Q000378" MajorTopicYN="N">metabolism</QualifierName>
          <QualifierName UI="Q000502" MajorTopicYN="Y">physiology</QualifierName>
        </MeshHeading>
      </MeshHeadingList>
      <NumberOfReferences>56</NumberOfReferences>
    </MedlineCitation>
    <PubmedData>
      <History>
        <PubMedPubDate PubStatus="pubmed">
          <Year>1979</Year>
          <Month>6</Month>
          <Day>1</Day>
        </PubMedPubDate>
        <PubMedPubDate PubStatus="medline">
          <Year>1979</Year>
          <Month>6</Month>
          <Day>1</Day>
          <Hour>0</Hour>
          <Minute>1</Minute>
        </PubMedPubDate>
        <PubMedPubDate PubStatus="entrez">
          <Year>1979</Year>
          <Month>6</Month>
          <Day>1</Day>
          <Hour>0</Hour>
          <Minute>0</Minute>
        </PubMedPubDate>
      </History>
      <PublicationStatus>ppublish</PublicationStatus>
      <ArticleIdList>
        <ArticleId IdType="pubmed">399297</ArticleId>
      </ArticleIdList>
    </PubmedData>
  </PubmedArticle>
<PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">399306</PMID>
      <DateCompleted>
        <Year>1980</Year>
        <Month>11</Month>
        <Day>24</Day>
      </DateCompleted>
      <DateRevised>
        <Year>2013</Year>
        <Month>11</Month>
        <Day>21</Day>
      </DateRevised>
      <Article PubModel="Print">
        <Journal>
          <ISSN IssnType="Print">0047-1860</ISSN>
          <JournalIssue CitedMedium="Print">
            <Volume>Suppl 40</Volume>
            <PubDate>
              <Year>1979</Year>
            </PubDate>
          </JournalIssue>
          <Title>Rinsho byori. The Japanese journal of clinical pathology</Title>
          <ISOAbbreviation>Rinsho Byori</ISOAbbreviation>
        </Journal>
        <ArticleTitle>[Energy metabolism of the platelets].</ArticleTitle>
        <Pagination>
          <MedlinePgn>1-12</MedlinePgn>
        </Pagination>
        <AuthorList CompleteYN="Y">
          <Author ValidYN="Y">
            <LastName>Nishimura</LastName>
            <ForeName>J</ForeName>
            <Initials>J</Initials>
          </Author>
          <Author ValidYN="Y">
            <LastName>Nanri</LastName>
            <ForeName>H</ForeName>
            <Initials>H</Initials>
          </Author>
          <Author ValidYN="Y">
            <LastName>Minakami</LastName>
            <ForeName>S</ForeName>
            <Initials>S</Initials>
          </Author>
        </AuthorList>
        <Language>jpn</Language>
        <PublicationTypeList>
          <PublicationType UI="D016428">Journal Article</PublicationType>
          <PublicationType UI="D016454">Review</PublicationType>
        </PublicationTypeList>
      </Article>
      <MedlineJournalInfo>
        <Country>Japan</Country>
        <MedlineTA>Rinsho Byori</MedlineTA>
        <NlmUniqueID>2984781R</NlmUniqueID>
        <ISSNLinking>0047-1860</ISSNLinking>
      </MedlineJournalInfo>
      <ChemicalList>
        <Chemical>
          <RegistryNumber>0</RegistryNumber>
          <NameOfSubstance UI="D009711">Nucleotides</NameOfSubstance>
        </Chemical>
        <Chemical>
          <RegistryNumber>JAC85A2161</RegistryNumber>
          <NameOfSubstance UI="D000225">Adenine</NameOfSubstance>
        </Chemical>
      </ChemicalList>
      <CitationSubset>IM</CitationSubset>
      <MeshHeadingList>
        <MeshHeading>
          <DescriptorName UI="D000225" MajorTopicYN="N">Adenine</DescriptorName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D001792" MajorTopicYN="N">Blood Platelets</DescriptorName>
          <QualifierName UI="Q000378" MajorTopicYN="Y">metabolism</QualifierName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D001833" MajorTopicYN="N">Body Temperature Regulation</DescriptorName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D004734" MajorTopicYN="Y">Energy Metabolism</DescriptorName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D006019" MajorTopicYN="N">Glycolysis</DescriptorName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D006801" MajorTopicYN="N">Humans</DescriptorName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D009711" MajorTopicYN="N">Nucleotides</DescriptorName>
          <QualifierName UI="Q000378" MajorTopicYN="N">metabolism</QualifierName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D010101" MajorTopicYN="N">Oxygen Consumption</DescriptorName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D010974" MajorTopicYN="N">Platelet Aggregation</DescriptorName>
        </MeshHeading>
      </MeshHeadingList>
      <NumberOfReferences>40</NumberOfReferences>
    </MedlineCitation>
    <PubmedData>
      <History>
        <PubMedPubDate PubStatus="pubmed">
          <Year>1979</Year>
          <Month>1</Month>
          <Day>1</Day>
        </PubMedPubDate>
        <PubMedPubDate PubStatus="medline">
          <Year>1979</Year>
          <Month>1</Month>
          <Day>1</Day>
          <Hour>0</Hour>
          <Minute>1</Minute>
        </PubMedPubDate>
        <PubMedPubDate PubStatus="entrez">
          <Year>1979</Year>
          <Month>1</Month>
          <Day>1</Day>
          <Hour>0</Hour>
          <Minute>0</Minute>
        </PubMedPubDate>
      </History>
      <PublicationStatus>ppublish</PublicationStatus>
      <ArticleIdList>
        <ArticleId IdType="pubmed">399306</ArticleId>
      </ArticleIdList>
    </PubmedData>
  </PubmedArticle>
<PubmedArticle>
    <MedlineCitation Status="MEDLINE" Owner="NLM">
      <PMID Version="1">399307</PMID>
      <DateCompleted>
        <Year>1980</Year>
        <Month>11</Month>
        <Day>24</Day>
      </DateCompleted>
      <DateRevised>
        <Year>2000</Year>
        <Month>12</Month>
        <Day>18</Day>
      </DateRevised>
      <Article PubModel="Print">
        <Journal>
          <ISSN IssnType="Print">0047-1860</ISSN>
          <JournalIssue CitedMedium="Print">
            <Volume>Suppl 40</Volume>
            <PubDate>
              <Year>1979</Year>
            </PubDate>
          </JournalIssue>
          <Title>Rinsho byori. The Japanese journal of clinical pathology</Title>
          <ISOAbbreviation>Rinsho Byori</ISOAbbreviation>
        </Journal>
        <ArticleTitle>[Phospholipase activity of blood platelets].</ArticleTitle>
        <Pagination>
          <MedlinePgn>101-16</MedlinePgn>
        </Pagination>
        <AuthorList CompleteYN="Y">
          <Author ValidYN="Y">
            <LastName>Kannagi</LastName>
            <ForeName>R</ForeName>
            <Initials>R</Initials>
          </Author>
          <Author ValidYN="Y">
            <LastName>Koizumi</LastName>
            <ForeName>K</ForeName>
            <Initials>K</Initials>
          </Author>
        </AuthorList>
        <Language>jpn</Language>
        <PublicationTypeList>
          <PublicationType UI="D016428">Journal Article</PublicationType>
          <PublicationType UI="D016454">Review</PublicationType>
        </PublicationTypeList>
      </Article>
      <MedlineJournalInfo>
        <Country>Japan</Country>
        <MedlineTA>Rinsho Byori</MedlineTA>
        <NlmUniqueID>2984781R</NlmUniqueID>
        <ISSNLinking>0047-1860</ISSNLinking>
      </MedlineJournalInfo>
      <ChemicalList>
        <Chemical>
          <RegistryNumber>EC 3.1.-</RegistryNumber>
          <NameOfSubstance UI="D010740">Phospholipases</NameOfSubstance>
        </Chemical>
      </ChemicalList>
      <CitationSubset>IM</CitationSubset>
      <MeshHeadingList>
        <MeshHeading>
          <DescriptorName UI="D001792" MajorTopicYN="N">Blood Platelets</DescriptorName>
          <QualifierName UI="Q000201" MajorTopicYN="Y">enzymology</QualifierName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D008566" MajorTopicYN="N">Membranes</DescriptorName>
          <QualifierName UI="Q000201" MajorTopicYN="N">enzymology</QualifierName>
        </MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D010740" MajorTopicYN="N">Phospholipases</DescriptorName>
          <QualifierName UI="Q000097" MajorTopicYN="Y">blood</QualifierName>
        </MeshHeading>
      </MeshHeadingList>
      <NumberOfReferences>68</NumberOfReferences>
    </MedlineCitation>
    <PubmedData>
      <History>
        <PubMedPubDate PubStatus="pubmed">
          <Year>1979</Year>
          <Month>1</Month>
          <Day>1</Day>
        </PubMedPubDate>
        <PubMedPubDate PubStatus="medline">
          <Year>1979</Year>
          <Month>1</Month>
          <Day>1</Day>
          <Hour>0</Hour>
          <Minute>1</Minute>
        </PubMedPubDate>
        <PubMedPubDate PubStatus="entrez">
          <Year>1979</Year>
          <Month>1</Month>
          <Day>1</Day>
          <Hour>0</Hour>
          <Minute>0</Minute>
        </PubMedPubDate>
      </History>
      <PublicationStatus>ppublish</PublicationStatus>
      <ArticleIdList>
        <ArticleId IdType="pubmed">399307</ArticleId>
      </ArticleIdList>
    </PubmedData>
  </PubmedArticle>
</PubmedArticleSet>
