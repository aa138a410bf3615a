<settings><mirrors><mirror><id>test</id><mirrorOf>*</mirrorOf><url>REGISTRY</url></mirror></mirrors></settings>
