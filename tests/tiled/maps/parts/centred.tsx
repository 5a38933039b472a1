<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="centred" tilewidth="24" tileheight="40" tilecount="1" columns="1" objectalignment="center">
 <image source="tall.png" width="24" height="40"/>
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 10,0 10,24 24,32 24,40 0,40"/>
   </object>
  </objectgroup>
 </tile>
</tileset>
